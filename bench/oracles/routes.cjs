// Prints the routes of the Express 4 application that a module exports. See routes.go.
function print(router, prefix) {
  for (const layer of router.stack) {
    if (layer.route) {
      for (const method of Object.keys(layer.route.methods)) console.log(method, prefix + layer.route.path);
    } else if (layer.handle.stack) {
      print(layer.handle, prefix + layer.regexp.source.replace("\\/?(?=\\/|$)", "").replace(/[\\^]/g, ""));
    }
  }
}

print(require(require("node:path").resolve(process.argv[2]))._router, "");
process.exit();
