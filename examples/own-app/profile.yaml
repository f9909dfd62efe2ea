# Corner Grocer: an app with no outbox and no marker, whose database lags.
env_id: grocer

backend:
  url: http://127.0.0.1:8480
  key_env: GROCER_KEY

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
    # This row proves at each reset that the app has taken the new session.
    shopper: SELECT shopperId AS sid FROM Account
    basket: SELECT productCode AS sku, units AS quantity FROM BasketLine
    # The app keeps only the receipts of orders that it placed itself.
    orders:
      query: SELECT number, CAST(round(total * 100) AS INTEGER) AS cents FROM Receipt
      compare: subset

settle:
  busy: [com.example.grocer:id/progress]
  quiet: 100ms
  grace: 1s
  deadline: 10s
