# Chart values with every optional part switched on, short of a privileged container.
image: {pullSecrets: [pull]}
port: 9600
settings:
  poll: {interval: 500ms}
  workload: {process-series: 16}
attach: {enabled: true, hostRocmPath: /opt/rocm}
tls: {secretName: server-tls}
auth: {secretName: scrape-token}
otlp:
  endpoint: https://collector.invalid:4317
  protocol: grpc
  headersSecretName: otlp-headers
  caSecretName: otlp-ca
  clientSecretName: otlp-client
serviceMonitor: {enabled: true, labels: {release: prometheus}}
prometheusRule: {enabled: true, labels: {release: prometheus}}
priorityClassName: system-node-critical
podAnnotations: {note: test}
podLabels: {team: platform}
