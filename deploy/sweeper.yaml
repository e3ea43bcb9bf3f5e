apiVersion: batch/v1
kind: CronJob
metadata:
  name: memveil-sweeper
spec:
  schedule: '*/5 * * * *'
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # What one run leaves, the next takes up.
      backoffLimit: 0
      activeDeadlineSeconds: 3600
      template:
        metadata:
          labels: { app.kubernetes.io/name: memveil-sweeper }
        spec:
          serviceAccountName: memveil
          enableServiceLinks: false
          restartPolicy: Never
          securityContext:
            runAsNonRoot: true
            fsGroup: 1000
            seccompProfile: { type: RuntimeDefault }
          containers:
            - name: sweeper
              image: memveil
              args: [sweep, --json]
              envFrom:
                - configMapRef: { name: memveil }
                - secretRef: { name: memveil }
              resources:
                requests: { cpu: 250m, memory: 384Mi }
                limits: { memory: 768Mi }
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: { drop: [ALL] }
