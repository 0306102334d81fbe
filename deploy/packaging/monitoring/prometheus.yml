# The targets are those of deploy/packaging/compose. The rules and the dashboard do not depend on the job names.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: tally
    authorization:
      credentials_file: /run/secrets/metrics-token
    static_configs:
      - targets: ["tally:8080"]

  - job_name: flink
    static_configs:
      - targets: ["rollup:9249", "rollup-tasks:9249", "config-cdc:9249", "config-cdc-tasks:9249"]
    metric_relabel_configs:
      # These change with each restart or submission, and would start new series every time.
      - action: labeldrop
        regex: task_attempt_id|task_attempt_num|job_id|tm_id|host

  - job_name: scylla
    static_configs:
      - targets: ["scylla:9180"]
