apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: memveil
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: memveil }
  minReplicas: 2
  # Each replica opens up to 12 connections to each of the two databases.
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 70 }
