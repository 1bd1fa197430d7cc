/** The call's result, or `undefined` if it fails because its object is not there. */
export async function unlessMissing<T>(
  isMissing: (error: unknown) => boolean,
  call: Promise<T>,
): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}
