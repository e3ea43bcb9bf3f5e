/** A report for the person, and what the officer should know about it. */
export interface Report {
  /** The file to send. */
  html: string;
  fileName: string;
  /** For `requests.get`. */
  requestId: string;
  /** Present if the request matched nobody. */
  notice: string | undefined;
  warning: string | undefined;
  /** What the report does not show. */
  leftOut: { maskedValues: number; privateRecords: number; holds: number };
}

export function reportIn({ text, headers }: { text: string; headers: Headers }): Report {
  return {
    html: text,
    fileName: /filename="(.+)"/.exec(headers.get('content-disposition') ?? '')?.[1] ?? 'memveil-report.html',
    requestId: headers.get('memveil-request-id') ?? '',
    notice: headers.get('memveil-notice') ?? undefined,
    warning: headers.get('memveil-warning') ?? undefined,
    leftOut: JSON.parse(headers.get('memveil-left-out') ?? '{}') as Report['leftOut'],
  };
}
