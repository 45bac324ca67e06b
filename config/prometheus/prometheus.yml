# Scrapes rocpulse on two nodes, and evaluates its alerts.
rule_files:
  - rules.yml

scrape_configs:
  - job_name: rocpulse
    scrape_interval: 15s
    # Keeps a workload's namespace, pod and container where service discovery adds the daemon's own.
    honor_labels: true
    static_configs:
      - targets: ["gpu-node-1:9494", "gpu-node-2:9494"]
    # With http.tls and http.auth.token-file:
    # scheme: https
    # tls_config: {ca_file: /etc/prometheus/rocpulse-ca.pem}
    # authorization: {credentials_file: /etc/prometheus/rocpulse-token}
