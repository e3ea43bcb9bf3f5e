/** The cause and the fix of the errors that every AWS service shares. */
export function explainAwsError(service: string, { name, message }: Error): string | undefined {
  if (message === 'Region is missing') return `${service} needs a region. Set AWS_REGION.`;
  if (name === 'CredentialsProviderError')
    return `${service} needs AWS credentials, and none were found. On EKS, check the service account's role.`;
  if (/AccessDenied|UnrecognizedClient|InvalidSignature|ExpiredToken/.test(name))
    return `${service} refused the credentials (${name}). Check them, and their IAM policy.`;
  if (/TooManyRequests|Throttling|ServiceQuotaExceeded/.test(name))
    return `${service} is over a quota (${name}). Send less, or have the quota raised.`;
  return undefined;
}
