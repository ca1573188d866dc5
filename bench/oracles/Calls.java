import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.tools.*;

/** Prints javac's method calls in the files named on stdin. Its arguments are javac's. See graph_calls.go. */
public class Calls extends TreePathScanner<Void, Void> {
  static Trees trees;
  static final Map<Element, String> declared = new HashMap<>();
  static final Map<String, List<Element>> calls = new LinkedHashMap<>();

  public static void main(String[] args) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    List<String> paths = new BufferedReader(new InputStreamReader(System.in)).lines()
        .filter(path -> path.endsWith(".java") && !path.endsWith("-info.java")).toList();
    List<String> options = new ArrayList<>(List.of("-proc:none", "-XDshould-stop.ifError=FLOW"));
    options.addAll(List.of(args));
    var files = compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromStrings(paths);
    JavacTask task = (JavacTask) compiler.getTask(null, null, error -> {}, options, null, files);
    trees = Trees.instance(task);
    var units = task.parse();
    task.analyze();
    for (CompilationUnitTree unit : units) {
      new Calls().scan(unit, null);
    }
    calls.forEach((site, callees) -> callees.forEach(
        callee -> System.out.println("call\t" + site + declared.getOrDefault(callee, ""))));
  }

  /** Gives the file and the line on which a tree ends. */
  String place(Tree tree) {
    CompilationUnitTree unit = getCurrentPath().getCompilationUnit();
    long end = trees.getSourcePositions().getEndPosition(unit, tree);
    return unit.getSourceFile().getName() + "\t" + unit.getLineMap().getLineNumber(Math.max(end - 1, 0));
  }

  @Override
  public Void visitMethod(MethodTree method, Void unused) {
    declared.put(trees.getElement(getCurrentPath()), "\t" + place(method));
    return super.visitMethod(method, unused);
  }

  @Override
  public Void visitMethodInvocation(MethodInvocationTree call, Void unused) {
    Element callee = trees.getElement(new TreePath(getCurrentPath(), call.getMethodSelect()));
    if (callee != null && callee.getKind() == ElementKind.METHOD) {
      String site = place(call.getMethodSelect()) + "\t" + callee.getSimpleName();
      calls.computeIfAbsent(site, key -> new ArrayList<>()).add(callee);
    }
    return super.visitMethodInvocation(call, unused);
  }
}
