# The password and the tokens come from TALLY_* variables in compose.yaml.
kafka:
  servers: kafka:19092
  replicationFactor: 1
store:
  hosts: [scylla]
  replicationFactor: 1
mysql:
  host: mysql
http:
  host: 0.0.0.0
  flinkUrl: http://127.0.0.1:8081
