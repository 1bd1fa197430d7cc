/**
 * Turns stack traces off until the result is called. Pulumi's SDK formats four for each output of a resource, which it
 * shows only to debug leaked promises, and which take most of a large program's time. It sets its own limit for the
 * trace that gives a resource's source position.
 */
export function pauseStackTraces(): () => void {
  const { stackTraceLimit } = Error;
  if (!process.env.PULUMI_DEBUG_PROMISE_LEAKS) Error.stackTraceLimit = 0;
  return () => {
    Error.stackTraceLimit = stackTraceLimit;
  };
}
