import { pageOf } from "../../../src/emulator/kernel/paging";

test.each([
  [[], [[]]],
  [[1, 2], [[1, 2]]],
  [
    [1, 2, 3, 4, 5],
    [[1, 2], [3, 4], [5]],
  ],
])("%j comes in pages of two, forwards and backwards", (all, expected) => {
  const forwards = [pageOf(all, 2, "")];
  while (forwards.at(-1).next) forwards.push(pageOf(all, 2, forwards.at(-1).next));
  const backwards = [forwards.at(-1)];
  while (backwards[0].previous) backwards.unshift(pageOf(all, 2, backwards[0].previous));
  expect(forwards.map(({ items }) => items)).toEqual(expected);
  expect(backwards).toEqual(forwards);
});

test("a list that shrinks between two pages skips an item", () => {
  expect(pageOf([2, 3, 4], 2, pageOf([1, 2, 3, 4], 2).next).items).toEqual([4]);
});

test("a token must come back exactly as it was given", () => {
  const { next } = pageOf([1, 2], 1);
  for (const token of ["1", encodeURIComponent(next), next.replace(/=+$/, "")]) {
    expect(() => pageOf([1, 2], 1, token)).toThrow("Invalid page token");
  }
});
