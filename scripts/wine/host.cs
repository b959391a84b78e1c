// Takes the place of pwsh.dll, whose console host does not start under Wine. The engine is the real one.
using System;
using System.Linq;
using System.Reflection;

class Host {
  static int Main(string[] args) {
    string command = string.Join(" ", args.SkipWhile(word => word != "-Command" && word != "-c").Skip(1));
    Type type = Assembly.Load("System.Management.Automation").GetType("System.Management.Automation.PowerShell");
    object shell = type.GetMethod("Create", new Type[0]).Invoke(null, null);
    type.GetMethod("AddScript", new[] { typeof(string) }).Invoke(shell, new object[] { command });
    MethodInfo invoke = type.GetMethods().First(method => method.Name == "Invoke" && !method.IsGenericMethod && method.GetParameters().Length == 0);
    foreach (object result in (System.Collections.IEnumerable) invoke.Invoke(shell, null)) Console.WriteLine(result);
    return 0;
  }
}
