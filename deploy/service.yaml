apiVersion: v1
kind: Service
metadata:
  name: memveil
spec:
  selector: { app.kubernetes.io/name: memveil }
  ports:
    - { name: http, port: 7700, targetPort: http }
