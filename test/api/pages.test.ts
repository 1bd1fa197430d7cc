import { allPages } from "../../src/api/pages";

test("an empty page does not end a list, and an empty token does", async () => {
  const pages = { first: { items: [1, 2], next: "b" }, b: { items: [], next: "c" }, c: { items: [3], next: "" } };
  expect(await allPages("jobs", async (token = "first") => pages[token])).toEqual([1, 2, 3]);
});

test("a page token that comes round again is an error, not a short list", async () => {
  const fetchPage = jest.fn(async (token) => ({ items: [1], next: token === "a" ? "b" : "a" }));
  await expect(allPages("jobs", fetchPage)).rejects.toThrow("The list of jobs never ends");
  expect(fetchPage).toHaveBeenCalledTimes(3);
});

test("a service that ignores the position asked for is soon given up on", async () => {
  const fetchPage = jest.fn(async (start = "1") => ({ items: [{ id: "a" }], next: String(Number(start) + 1) }));
  await expect(allPages("Users", fetchPage)).rejects.toThrow("The list of Users never ends");
  expect(fetchPage).toHaveBeenCalledTimes(10);
});

test("a page that comes again because the list has grown is not a loop", async () => {
  const pages = { 1: { items: ["z"], next: "2" }, 2: { items: ["z"], next: "3" }, 3: { items: [] } };
  expect(await allPages("Users", async (start = "1") => pages[start])).toEqual(["z", "z"]);
});

test("a list without end stops at the limit", async () => {
  let count = 0;
  await expect(allPages("jobs", async () => ({ items: [], next: String(++count) }))).rejects.toThrow(
    "The list of jobs is over the limit of 10000 pages.",
  );
  expect(count).toBe(10_000);
});
