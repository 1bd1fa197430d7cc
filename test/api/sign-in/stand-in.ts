import nock from "nock";

beforeEach(() => {
  if (!nock.isActive()) nock.activate();
  nock.disableNetConnect();
  nock.enableNetConnect("127.0.0.1");
});

afterEach(() => {
  nock.cleanAll();
  nock.restore();
});

/** Stands in for a public host, inside this process. `answer` gives a request's status and body. */
export function standIn(origin, answer = () => [200, {}]) {
  const requests = [];
  for (const method of ["GET", "POST"]) {
    nock(origin)
      .persist()
      .intercept(() => true, method)
      .reply(function (url, body) {
        const request = { method, url, headers: this.req.headers, body };
        requests.push(request);
        return answer(request);
      });
  }
  return { url: origin, requests };
}
