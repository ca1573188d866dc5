// Prints what the TypeScript compiler resolves each import of the files named on stdin to.
// Each line of output is a file, or a file, a tab and a file that it imports.
const fs = require("fs");
const path = require("path");
const ts = require("typescript");

const optionsByConfig = new Map();

function optionsFor(file) {
  const config = ts.findConfigFile(path.dirname(file), ts.sys.fileExists);
  if (!optionsByConfig.has(config)) {
    const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
    const own = (config && ts.getParsedCommandLineOfConfigFile(config, {}, host)?.options) || {};
    optionsByConfig.set(config, { moduleResolution: ts.ModuleResolutionKind.Bundler, ...own, allowJs: true, resolveJsonModule: true });
  }
  return optionsByConfig.get(config);
}

function specifiers(source) {
  const found = [];
  (function visit(node) {
    const loads = ts.isCallExpression(node) &&
      (node.expression.kind === ts.SyntaxKind.ImportKeyword || node.expression.escapedText === "require");
    if (loads) found.push(node.arguments[0]);
    else if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) found.push(node.moduleSpecifier);
    else if (ts.isExternalModuleReference(node)) found.push(node.expression);
    else if (ts.isImportTypeNode(node)) found.push(node.argument.literal);
    ts.forEachChild(node, visit);
  })(source);
  return found.filter((node) => node && ts.isStringLiteralLike(node)).map((node) => node.text);
}

function isWorkspacePackage(specifier) {
  const name = specifier.split("/").slice(0, specifier.startsWith("@") ? 2 : 1).join("/");
  return !name.startsWith(".") && fs.lstatSync(path.join("node_modules", name), { throwIfNoEntry: false })?.isSymbolicLink();
}

for (const file of fs.readFileSync(0, "utf8").split("\n").filter((name) => /\.[cm]?[jt]sx?$/.test(name))) {
  const absolute = path.resolve(file);
  const names = specifiers(ts.createSourceFile(absolute, fs.readFileSync(absolute, "utf8"), ts.ScriptTarget.Latest));
  const targets = names.map((name) => ts.resolveModuleName(name, absolute, optionsFor(absolute), ts.sys).resolvedModule);
  if (names.some((name, i) => !targets[i] && isWorkspacePackage(name))) {
    console.error(`left out: ${file} imports a package that is not built`);
    continue;
  }
  console.log(file);
  for (const target of targets.filter(Boolean)) {
    console.log(`${file}\t${path.relative(".", target.resolvedFileName)}`);
  }
}
