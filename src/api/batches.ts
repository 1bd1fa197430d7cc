/** Runs requests in batches, one at a time. Those that come while a batch is running make up the next. */
export class Batches<T> {
  private open: { readonly ids: string[]; readonly answers: Promise<Promise<T>[]> } | undefined;
  private last: Promise<unknown> = Promise.resolve();

  constructor(
    /** Gives an answer for each id, in order. Each may fail on its own. */
    private readonly runBatch: (ids: readonly string[]) => Promise<Promise<T>[]>,
    /** A batch stays open until this resolves. */
    private readonly ready: () => Promise<void> = () => Promise.resolve(),
  ) {}

  async join(id: string): Promise<T> {
    const { ids, answers } = (this.open ??= this.begin());
    const index = ids.includes(id) ? ids.indexOf(id) : ids.push(id) - 1;
    return (await answers)[index] as Promise<T>;
  }

  private begin(): NonNullable<Batches<T>["open"]> {
    const ids: string[] = [];
    const answers = this.last
      .then(this.ready)
      .finally(() => (this.open = undefined))
      .then(() => this.runBatch(ids));
    this.last = answers.then(
      (each) => Promise.allSettled(each),
      () => undefined,
    );
    return { ids, answers };
  }
}
