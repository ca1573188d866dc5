import { send } from "../src/upload";

send("a");
