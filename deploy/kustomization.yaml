# memveil on Amazon EKS. docs/deploying.md lists what to fill in.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: memveil
resources:
  - service-account.yaml
  - deployment.yaml
  - service.yaml
  - autoscaler.yaml
  - sweeper.yaml
images:
  - name: memveil
    newName: 111122223333.dkr.ecr.eu-west-1.amazonaws.com/memveil
    newTag: 0.1.0
configMapGenerator:
  - name: memveil
    literals:
      - AWS_REGION=eu-west-1
      # Credentials come from the service account alone, never from the node's role.
      - AWS_EC2_METADATA_DISABLED=true
      - MEMVEIL_MASTER_KEY=kms:alias/memveil
      - MEMVEIL_VECTOR_URL=s3vectors://memveil-vectors/memveil
      # If you accept JWTs, one that names no user is refused.
      - MEMVEIL_JWT_REQUIRE_USER=1
      # The CronJob sweeps.
      - MEMVEIL_SWEEP_SECONDS=0
