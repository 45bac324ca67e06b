apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "rocpulse.metadata" . | nindent 2 }}
data:
  rocpulse.conf: |
    {{- include "rocpulse.settings" . | nindent 4 }}
