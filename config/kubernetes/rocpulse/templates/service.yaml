# Headless: each node must be scraped by itself.
apiVersion: v1
kind: Service
metadata:
  {{- include "rocpulse.metadata" . | nindent 2 }}
spec:
  clusterIP: None
  # A node whose driver hangs at the first poll is the one most worth scraping.
  publishNotReadyAddresses: true
  selector:
    {{- include "rocpulse.selector" . | nindent 4 }}
  ports:
    - name: metrics
      port: {{ .Values.port }}
      targetPort: metrics
