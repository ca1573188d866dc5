import { notify } from "../mail";

export function send(file: string, retries = 2): boolean {
  // FIXME: retry failed uploads
  return retries > 0 && notify(file);
}
