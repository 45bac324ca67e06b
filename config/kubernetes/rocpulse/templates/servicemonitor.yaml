{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "rocpulse.metadata" . | nindent 2 }}
    {{- with .Values.serviceMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "rocpulse.selector" . | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ .Values.serviceMonitor.interval }}
      honorLabels: true
      relabelings:
        # The node's name, unlike the pod's address, survives an upgrade.
        - {action: replace, sourceLabels: [__meta_kubernetes_pod_node_name], targetLabel: instance}
        - {action: replace, sourceLabels: [__meta_kubernetes_pod_node_name], targetLabel: node}
        # Otherwise rocpulse's own pod would become the owner of every series that has none.
        - {action: labeldrop, regex: namespace|pod|container}
      {{- with .Values.tls.secretName }}
      scheme: https
      tlsConfig:
        {{- if $.Values.serviceMonitor.tlsConfig }}
        {{- toYaml $.Values.serviceMonitor.tlsConfig | nindent 8 }}
        {{- else }}
        ca: {secret: {name: {{ . }}, key: ca.crt}}
        serverName: {{ include "rocpulse.name" $ }}.{{ $.Release.Namespace }}.svc
        {{- end }}
      {{- end }}
      {{- with .Values.auth.secretName }}
      authorization:
        credentials: {name: {{ . }}, key: token}
      {{- end }}
{{- end }}
