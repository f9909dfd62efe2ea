# The profile of examples/own-app with short times. Half of the lags that strike are longer than its grace.
env_id: grocer

backend:
  url: http://127.0.0.1:1 # never dialled: a run has a client of its own

app:
  package: com.example.grocer
  activity: .ShopActivity
  names: [Corner Grocer, grocer]
  reverse_port: 8080
  extras:
    server: "http://127.0.0.1:{port}"
    login: "{token}"

database:
  name: grocer.db
  identity_hash: 7eb886d4ecbe7f5293d2f46844101203
  mirrors:
    shopper: SELECT shopperId AS sid FROM Account
    basket: SELECT productCode AS sku, units AS quantity FROM BasketLine
    orders:
      query: SELECT number, CAST(round(total * 100) AS INTEGER) AS cents FROM Receipt
      compare: subset

settle:
  busy: [com.example.grocer:id/progress]
  quiet: 2ms
  grace: 4ms
  deadline: 30s
