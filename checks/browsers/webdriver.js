// The few commands of WebDriver that the check needs. Elements are found by XPath, and waited for.
import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

export async function openBrowser({ command, port, capabilities }) {
  const driver = spawn(command, [`--port=${port}`], { stdio: "ignore" });
  let base = `http://127.0.0.1:${port}/session`;
  async function send(path, body, method = "POST") {
    const { value } = await (
      await fetch(base + path, {
        method,
        headers: { "content-type": "application/json" },
        body: body && JSON.stringify(body),
      })
    ).json();
    if (value?.error) throw new Error(`${value.error}: ${value.message} ${JSON.stringify(body)}`);
    return value;
  }

  await sleep(2000);
  const alwaysMatch = { ...capabilities, timeouts: { implicit: 60_000 } };
  const session = await send("", { capabilities: { alwaysMatch } });
  base += `/${session.sessionId}`;
  await send("/window/rect", { width: 1440, height: 1000 });

  const find = (value) => send("/element", { using: "xpath", value });
  const act = async (path, action, body) =>
    send(`/element/${Object.values(await find(path))[0]}/${action}`, body);
  return {
    version: session.capabilities.browserVersion,
    go: (url) => send("/url", { url }),
    see: (text) => find(`//body[contains(., "${text}")]`),
    press: (name) => act(`//*[self::button or self::a][normalize-space() = "${name}"]`, "click", {}),
    type: (path, text) => act(path, "value", { text }),
    run: (script, ...args) => send("/execute/sync", { script, args }),
    enterFrame: async () => send("/frame", { id: await find("//iframe") }),
    close: () => send("", undefined, "DELETE").finally(() => driver.kill()),
  };
}
