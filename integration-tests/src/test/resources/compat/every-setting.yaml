# Gives every setting a value. Each release keeps a copy, which must load with the same meaning ever after.
# Numbers stand at an end of their range, so that a narrower range shows.
kafka:
  servers: kafka-1:9092, kafka-2:9092
  topicPrefix: Billing_1.a-b
  partitions: 10000
  replicationFactor: 100
  properties: {linger.ms: 010, client.id: "$${literal}", ssl.endpoint.identification.algorithm: ""}
store:
  hosts: [scylla-1, 10.0.0.1, "::1"]
  port: 65535
  keyspace: tally_1
  keepDeleted: 36h
  datacenter: NO
  replicationFactor: 100
  user: no
  password: 007
  tls: verify-ca
  caFile: /etc/tally/store ca.pem
mysql:
  host: mysql.example
  port: 1
  database: Tally-1
  user: True
  password: 1e3
  tls: Verify-Full
  caFile: ca.pem
http:
  host: 0.0.0.0
  port: 0
  flinkUrl: https://flink.example/ui
  allowedHosts: a.example, b.example
  certificateFile: certificate.pem
  keyFile: key.pem
auth:
  tokens:
    - {name: dashboards, token: 0x1F, role: read}
    - {name: producers, token: "12:30", role: ingest}
    - {name: operators, token: 1.50, role: admin}
rollup:
  checkpointInterval: 10ms
  dedupeWindow: 87600h
  amendWindow: 87600h
  windowMegabytes: 65536
  rowCacheMegabytes: 1
  idFilterMegabytes: 3
  storeConcurrency: 10000
query:
  storeConcurrency: 1
  storeTimeout: 60 s
  cacheMegabytes: 65536
sources:
  orders: &orders {topic: shop.orders, typeField: event_name, timeField: created_at, idField: uuid}
  refunds: {<<: *orders, topic: shop.refunds, start: earliest}
  clicks: {topic: web.clicks, type: click, start: latest}
