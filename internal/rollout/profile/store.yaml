# The default profile: our own store. docs/own-app.md explains each key.
env_id: store

backend:
  url: builtin

app:
  package: com.cartproof.store
  activity: .MainActivity
  names: [Cartproof Store, store, cartproof, shop]
  apk: builtin
  extras:
    token: "{token}"
  reverse_port: 8471
  max_text: 200

database:
  name: store.db
  identity_hash: 28c685ed608aca1ea01cedadf25003e4
  mirrors:
    cart_items: {query: SELECT * FROM cart_items}
    checkout: {query: SELECT * FROM checkout}
    deliveries: {query: SELECT * FROM deliveries, optional: true}
    order_items: {query: SELECT * FROM order_items}
    order_requests: {query: SELECT * FROM order_requests, optional: true}
    orders: {query: SELECT * FROM orders}
    search_history: {query: SELECT * FROM search_history}
    wishlist: {query: SELECT * FROM wishlist}
  outbox: SELECT id, state = 'pending' AS pending FROM outbox
  revision: SELECT revision FROM session

marker:
  resource_id: com.cartproof.store:id/root
  pattern: '^(?P<state>idle|busy) rev=(?P<revision>\d+) inputs=(?P<inputs>\d+) run=(?P<run>\w+)$'
