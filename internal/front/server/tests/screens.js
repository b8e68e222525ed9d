// Screens, messages and proxies.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { test } from "node:test";
import { change, count, follow, load, newContext, open, search, serve, servers } from "./harness.js";

/** Reports whether all of an element lies within the window. */
const isInView = (locator) =>
  locator.evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
  });

test("a long picture stays legible, opens at its match, and zooms", async (t) => {
  const nouns = [...Array(40).fill("dog"), "zebra", "dog"];
  const meaning = nouns.map((noun, i) => `${noun}.n.01${i > 0 ? " Theme -1" : ""}`).join(" ");
  load("long.db", "long", [{ text: nouns.join(" "), meaning }]);
  const page = await open(t, { goal: "zebra.n.01" }, { address: await serve("long.db") });
  const zebra = page.locator('[data-node][aria-label="zebra.n.01"]');
  const typeSize = () => zebra.evaluate((card) => 13 * card.getScreenCTM().a);
  assert.ok((await isInView(zebra)) && (await typeSize()) > 11.9);
  await search(page, "zebra");
  assert.ok(await isInView(zebra));
  await follow(page, "link", "long:1");
  assert.ok(await isInView(zebra));
  await page.getByRole("button", { name: "Zoom in" }).click();
  assert.ok((await typeSize()) > 14);
  await page.getByRole("button", { name: "Fit the picture" }).click();
  assert.ok(await isInView(page.locator("figure svg")));
});

test("on a phone the results come into view", async (t) => {
  const page = await open(t, {}, { address: servers.mixed, width: 375 });
  await page.locator("#rules-box summary").click();
  await search(page, "the");
  assert.ok(await page.locator("#results").evaluate((results) => Math.abs(results.getBoundingClientRect().top) < 2));
  assert.ok(await isInView(page.locator("figcaption").first()));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
});

test("messages name the page's controls", async (t) => {
  const address = await serve("own.db", "--max-memory", "20MB");
  const page = await open(t, { goal: "between(1, 100000, A), between(1, 100000, B)" }, { address });
  assert.match(await page.getByRole("alert").textContent(), /raise the limit with graft serve --max-memory/);

  await page.locator("#rules-box summary").click();
  await page.locator("#rules").fill(".use smatch.\nboth(G) :- paired(G, Unused).");
  await page.getByLabel("Parameters").fill("gold=nothing");
  await search(page, "both(G)");
  assert.match(await page.getByRole("alert").textContent(), /name another with the box Parameters, under Rules: gold=NAME/);
  await page.getByLabel("Parameters").fill("gold=predicted predicted=gold");
  await search(page, "both(G)");
  assert.match(await page.locator(".hint").textContent(), /^Rules:2:/);
  await page.getByRole("button", { name: "Why?" }).first().click();
  await page.locator(".derivation", { hasText: "Rules:2" }).waitFor();
  assert.doesNotMatch(await page.locator("main").textContent(), /session|--set|MaxMemory/);
});

test("the page follows the system's dark mode", async (t) => {
  const page = await open(t);
  const lightness = () =>
    page.evaluate(() => {
      const { backgroundColor, color } = getComputedStyle(document.body);
      const [paper, ink] = [backgroundColor, color].map((rgb) => Number(rgb.match(/\d+/)[0]));
      return { isDark: paper < ink, picturesAreTurned: getComputedStyle(document.querySelector("figure svg")).filter.includes("invert") };
    });
  assert.deepEqual(await lightness(), { isDark: false, picturesAreTurned: false });
  await page.emulateMedia({ colorScheme: "dark" });
  assert.deepEqual(await lightness(), { isDark: true, picturesAreTurned: true });
});

/** Starts a proxy to a server, which passes on the browser's own Host and Origin. It returns the server's address as seen through that. */
async function proxied(t, address, host, strip = "") {
  const target = new URL(address);
  const proxy = createServer((incoming, outgoing) => {
    const { method, headers, url } = incoming;
    const forwarded = request({ host: target.hostname, port: target.port, method, headers, path: url.slice(strip.length) }, (reply) => {
      outgoing.writeHead(reply.statusCode, reply.headers);
      reply.pipe(outgoing);
    });
    forwarded.on("error", () => outgoing.destroy());
    incoming.pipe(forwarded);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close().closeAllConnections());
  return `http://${host}:${proxy.address().port}${strip}${target.pathname}${target.search}`;
}

// Chromium itself resolves any name under .localhost to this machine.
test("a proxy is refused until its host is trusted, and may keep its path or strip it", async (t) => {
  const context = await newContext();
  t.after(() => context.close());
  const refusal = await (await context.newPage()).goto(await proxied(t, servers.samples, "hub.localhost"));
  assert.equal(refusal.status(), 403);
  assert.match(await refusal.text(), /--trust-host/);

  const keeping = await proxied(t, await serve("own.db", "--trust-host", "hub.localhost", "--prefix", "/user/ann"), "hub.localhost");
  const stripping = await proxied(t, await serve("own.db", "--trust-host", "hub.localhost"), "hub.localhost", "/proxy/4723");
  assert.match(keeping, /\/user\/ann\/\?token=/);
  for (const address of [keeping, stripping]) {
    const page = await open(t, { goal: "largest" }, { address });
    await change(page, () => page.reload());
    assert.equal(await count(page), "2 rows");
  }
});

test("the page works on [::1], as when ssh forwards that", async (t) => {
  const { origin, port, search } = new URL(servers.own);
  const context = await newContext();
  t.after(() => context.close());
  // Not every machine has IPv6, so the browser's requests are relayed to the server with their headers as they are.
  await context.route("**/*", async (route) => {
    const url = new URL(route.request().url());
    const headers = { ...(await route.request().allHeaders()), host: url.host };
    await route.fulfill({ response: await route.fetch({ url: origin + url.pathname, headers }) });
  });
  const page = await context.newPage();
  await page.goto(`http://[::1]:${port}/${search}#goal=largest`);
  assert.equal(await count(page), "2 rows");
  await context.unrouteAll({ behavior: "ignoreErrors" });
});
