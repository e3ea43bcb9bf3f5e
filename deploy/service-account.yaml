apiVersion: v1
kind: ServiceAccount
metadata:
  name: memveil
  annotations:
    eks.amazonaws.com/role-arn: arn:aws:iam::111122223333:role/memveil
    eks.amazonaws.com/sts-regional-endpoints: 'true'
# memveil does not call Kubernetes. EKS mounts the token for AWS by itself.
automountServiceAccountToken: false
