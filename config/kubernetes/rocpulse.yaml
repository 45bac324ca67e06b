# Made from the chart's defaults by make-manifest. Needs the namespace rocpulse, and your image in place of rocpulse:*.
---
# Source: rocpulse/templates/configmap.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: rocpulse
  namespace: "rocpulse"
  labels:
    app.kubernetes.io/name: rocpulse
    app.kubernetes.io/instance: "rocpulse"
    app.kubernetes.io/version: "0.1.0"
data:
  rocpulse.conf: |
    {
      "rocpulse": {
        "http": {
          "listen": "0.0.0.0:9494"
        },
        "state-dir": "/var/lib/rocpulse"
      }
    }
---
# Source: rocpulse/templates/service.yaml
# Headless: each node must be scraped by itself.
apiVersion: v1
kind: Service
metadata:
  name: rocpulse
  namespace: "rocpulse"
  labels:
    app.kubernetes.io/name: rocpulse
    app.kubernetes.io/instance: "rocpulse"
    app.kubernetes.io/version: "0.1.0"
spec:
  clusterIP: None
  # A node whose driver hangs at the first poll is the one most worth scraping.
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: rocpulse
    app.kubernetes.io/instance: "rocpulse"
  ports:
    - name: metrics
      port: 9494
      targetPort: metrics
---
# Source: rocpulse/templates/daemonset.yaml
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: rocpulse
  namespace: "rocpulse"
  labels:
    app.kubernetes.io/name: rocpulse
    app.kubernetes.io/instance: "rocpulse"
    app.kubernetes.io/version: "0.1.0"
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: rocpulse
      app.kubernetes.io/instance: "rocpulse"
  updateStrategy:
    rollingUpdate:
      maxUnavailable: 10%
  template:
    metadata:
      labels:
        app.kubernetes.io/name: rocpulse
        app.kubernetes.io/instance: "rocpulse"
      annotations:
        checksum/settings: 053dc06a989dda6db69596ee15dee2b38bbacea98a5140f705443dd3a3b15910
    spec:
      automountServiceAccountToken: false
      # The variables made for a Service named rocpulse would be read as settings.
      enableServiceLinks: false
      # The driver reports processes by their PIDs on the host.
      hostPID: true
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: [{key: feature.node.kubernetes.io/amd-gpu, operator: Exists}]
              - matchExpressions: [{key: feature.node.kubernetes.io/amd-vgpu, operator: Exists}]
              - matchExpressions: [{key: feature.node.kubernetes.io/pci-1200_1002.present, operator: Exists}]
              - matchExpressions: [{key: amd.com/gpu.family, operator: Exists}]
      tolerations:
        - effect: NoSchedule
          operator: Exists
      containers:
        - name: rocpulse
          image: "rocpulse:0.1.0"
          imagePullPolicy: IfNotPresent
          args: [run]
          env:
            - name: ROCPULSE_NODE_NAME
              valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
          ports:
            - name: metrics
              containerPort: 9494
          startupProbe:
            httpGet: {path: /healthz, port: metrics, scheme: HTTP}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: metrics, scheme: HTTP}
            periodSeconds: 20
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: metrics, scheme: HTTP}
            periodSeconds: 20
            timeoutSeconds: 5
          resources:
            limits:
              memory: 320Mi
            requests:
              cpu: 20m
              memory: 128Mi
          securityContext:
            readOnlyRootFilesystem: true
            # The kubelet's socket admits only uid 0, and other uids are given no capabilities.
            runAsUser: 0
            runAsGroup: 0
            allowPrivilegeEscalation: false
            seccompProfile: {type: RuntimeDefault}
            capabilities:
              drop: [ALL]
            # Where SELinux enforces, an ordinary container may not look at other containers' processes.
            seLinuxOptions: {type: spc_t}
          volumeMounts:
            - {name: settings, mountPath: /etc/rocpulse, readOnly: true}
            - {name: state, mountPath: /var/lib/rocpulse}
            - {name: tmp, mountPath: /tmp}
            - {name: pod-resources, mountPath: /var/lib/kubelet/pod-resources, readOnly: true}
            - {name: container-links, mountPath: /var/log/containers, readOnly: true}
      volumes:
        - name: settings
          configMap: {name: rocpulse}
        - name: state
          emptyDir: {}
        - name: tmp
          emptyDir: {}
        # The folder, since the kubelet makes a new socket each time it starts.
        - name: pod-resources
          hostPath: {path: "/var/lib/kubelet/pod-resources", type: Directory}
        # Only links, whose names say which pod a container is in. The logs that they point to are not mounted.
        - name: container-links
          hostPath: {path: /var/log/containers}
