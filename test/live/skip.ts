/** The workspace lacks something that a check needs and that a run cannot make. The message says what. It is not a failure. */
export class Skip extends Error {}
