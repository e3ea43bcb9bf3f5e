import { devNull } from 'node:os';

/** Dummy credentials, and no other place that the SDK could look for real ones. */
export const isolatedAws = {
  AWS_ACCESS_KEY_ID: 'testing',
  AWS_SECRET_ACCESS_KEY: 'testing',
  AWS_REGION: 'eu-west-1',
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
  AWS_CONFIG_FILE: devNull,
  AWS_SHARED_CREDENTIALS_FILE: devNull,
};

/** For the clients in this process. */
export function isolateAws(): void {
  for (const name of Object.keys(process.env)) if (name.startsWith('AWS_')) delete process.env[name];
  Object.assign(process.env, isolatedAws);
}

/** For a client that a test makes itself. */
export const awsClientFor = (endpoint: string) => ({
  endpoint,
  region: isolatedAws.AWS_REGION,
  credentials: { accessKeyId: 'testing', secretAccessKey: 'testing' },
});
