import { existsSync } from "node:fs";
import { isIPv6, type AddressInfo } from "node:net";
import type { Command } from "commander";
import { InputError } from "../run/input-error.ts";
import { APP_FOLDER, hostOption, listen, portOption, type Address } from "./listen.ts";
import { print } from "./output.ts";

export function serveByDefault(program: Command): void {
  program
    .addOption(portOption())
    .addOption(hostOption())
    .allowExcessArguments()
    .action(async (address: Address) => {
      const [unknown] = program.args;
      const commands = program.commands.map((command) => command.name()).join(", ");
      if (unknown) throw new InputError(`There is no command "${unknown}". The commands are ${commands}.`);
      await serve(address);
    });
}

async function serve({ port, host }: Address): Promise<void> {
  if (!existsSync(APP_FOLDER)) throw new Error("The app is not built. Run `npm run build` first.");
  const { createFolderServer } = await import("./app-server.ts");
  const server = createFolderServer(APP_FOLDER, host);
  await listen(server, { port, host });
  const address = `${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
  print(`Loopscope is at http://${address}/`);
}
