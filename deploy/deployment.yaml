apiVersion: apps/v1
kind: Deployment
metadata:
  name: memveil
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: memveil }
  strategy:
    rollingUpdate: { maxUnavailable: 0 }
  template:
    metadata:
      labels: { app.kubernetes.io/name: memveil }
    spec:
      serviceAccountName: memveil
      # Else Kubernetes would set MEMVEIL_PORT to the Service's address.
      enableServiceLinks: false
      # Five seconds to leave the load balancer, and 25 for the requests in flight.
      terminationGracePeriodSeconds: 35
      securityContext:
        runAsNonRoot: true
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: memveil }
      containers:
        - name: memveil
          image: memveil
          ports:
            - { name: http, containerPort: 7700 }
          envFrom:
            - configMapRef: { name: memveil }
            - secretRef: { name: memveil }
          resources:
            requests: { cpu: '1', memory: 1Gi }
            limits: { memory: 1536Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          lifecycle:
            preStop:
              exec: { command: [sleep, '5'] }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            # Longer than a store's deadline, so that an index that hangs does not take the replica out.
            timeoutSeconds: 8
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: memveil
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: memveil }
