/** Resolves when the process is asked to end. */
export function stopSignal(): Promise<'stopped'> {
  return new Promise((resolve) => {
    // Not `once`: npm forwards a signal that the whole process group already got, and that second signal must not
    // kill.
    for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => resolve('stopped'));
    // npm runs a script in a shell, and a signal to npm ends that shell without reaching us.
    const parent = process.ppid;
    if (process.env['npm_lifecycle_event'] === 'start')
      setInterval(() => process.ppid !== parent && resolve('stopped'), 200).unref();
  });
}
