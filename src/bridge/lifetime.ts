const parentCheckMs = 2000;

/** Resolves when the app that started this process is done with it, or is gone. */
export function dismissal(): Promise<void> {
  return new Promise((resolve) => {
    const leave = () => resolve();
    process.stdin.on('end', leave).on('close', leave).on('error', leave);
    process.stdout.on('error', leave);
    process.stderr.on('error', () => {});
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, leave);

    // Stdin stays open when something else inherited its far end. Signal 0 only asks whether a process exists.
    const parent = process.ppid;
    setInterval(() => {
      try {
        if (process.ppid !== parent) leave();
        else process.kill(parent, 0);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === 'ESRCH') leave();
      }
    }, parentCheckMs);
  });
}
