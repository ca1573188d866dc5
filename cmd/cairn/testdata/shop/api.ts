import { send } from "./src/upload";

export function signUp(avatar: string): boolean {
  return send(avatar);
}
