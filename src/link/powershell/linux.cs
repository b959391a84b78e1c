// The calls of windows.cs for PowerShell 7 on Linux, where the dialect is tested.
using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Diagnostics;
using System.IO;
using System.Runtime.InteropServices;

namespace Farhand {
  public class Seen {
    public string Reason, Parent, Name, RealPath, Stamp;
    public bool IsFile, IsFolder;
  }

  public static class Native {
    const int CurrentFolder = -100, NoFollow = 0x100, BasicStats = 0x7ff;

    [DllImport("libc", SetLastError = true)] static extern int statx(int folder, string path, int flags, int mask, [Out] long[] info);
    [DllImport("libc", SetLastError = true)] static extern string realpath(string path, IntPtr buffer);
    [DllImport("libc", SetLastError = true)] static extern int mkdir(string path, int mode);
    [DllImport("libc")] static extern long listxattr(string path, IntPtr names, long size);
    [DllImport("libc")] static extern int access(string path, int mode);
    [DllImport("libc")] static extern int dup2(SafeHandle file, int descriptor);
    [DllImport("libc")] static extern int kill(int pid, int signal);

    public static string Reason(int code) => new Win32Exception(code).Message;
    public static string Long(string path) => path;
    public static bool IsProgram(string path) => File.Exists(path) && access(path, 1) == 0;
    public static void CopyAccess(string from, string to) => File.SetUnixFileMode(to, File.GetUnixFileMode(from) & (UnixFileMode) 0x1ff);
    public static void Rename(string temp, string target, bool replace) => File.Move(temp, target, replace);
    public static void Release(Process process) => process.Dispose();

    public static Seen Stat(string path, bool follow) {
      var seen = new Seen { Parent = Path.GetDirectoryName(path), Name = Path.GetFileName(path) };
      var info = new long[32];
      if (statx(CurrentFolder, path, follow ? 0 : NoFollow, BasicStats, info) != 0) {
        seen.Reason = Reason(Marshal.GetLastWin32Error());
        return seen;
      }
      long mode = info[3] >> 32 & 0xffff;
      seen.IsFile = mode >> 12 == 8;
      seen.IsFolder = mode >> 12 == 4;
      seen.RealPath = follow ? realpath(path, IntPtr.Zero) ?? path : path;
      seen.Stamp = $"{info[5]} {mode:x} {info[17]}:{info[4]} {info[14]}.{info[15]:D9}/{info[12]}.{info[13]:D9}";
      return seen;
    }

    // Words 2 and 3 hold the number of links, the owner, the group and the mode.
    public static bool RenameKeepsAll(string target, string temp) {
      long[] old = new long[32], staged = new long[32];
      return statx(CurrentFolder, target, 0, BasicStats, old) == 0 && statx(CurrentFolder, temp, 0, BasicStats, staged) == 0
        && old[2] == staged[2] && old[3] == staged[3] && listxattr(target, IntPtr.Zero, 0) <= 0 && listxattr(temp, IntPtr.Zero, 0) <= 0;
    }

    public static void MakePrivateFolder(string path) {
      if (mkdir(path, 0x1c0) != 0) throw new Win32Exception();
    }

    public static void PassOnNoInput() {
      using (var nothing = File.OpenHandle("/dev/null", share: FileShare.ReadWrite)) dup2(nothing, 0);
    }

    // A session stands in for a job object. .NET would leave SIGPIPE ignored.
    public static Process Start(ProcessStartInfo start, string name) {
      start.Arguments = $"/usr/bin/env --default-signal -- \"{name}\" {start.Arguments}";
      start.FileName = "/usr/bin/setsid";
      return Process.Start(start);
    }

    public static string Signal(int root, string signal, string known) {
      var parents = new Dictionary<string, string>();
      var members = new HashSet<string>();
      foreach (string folder in Directory.GetDirectories("/proc")) {
        string pid = Path.GetFileName(folder), stat;
        if (!char.IsDigit(pid[0])) continue;
        try { stat = File.ReadAllText(folder + "/stat"); } catch (IOException) { continue; }
        string[] fields = stat.Substring(stat.LastIndexOf(')') + 2).Split(' ');
        if (fields[0] == "Z") continue;
        parents[pid] = fields[1];
        if (pid == $"{root}" || fields[3] == $"{root}" || $" {known} ".Contains($" {pid} ")) members.Add(pid);
      }
      for (int count = 0; count != (count = members.Count);) {
        foreach (var child in parents) if (members.Contains(child.Value)) members.Add(child.Key);
      }
      if (signal != "0") foreach (string pid in members) kill(int.Parse(pid), signal == "HUP" ? 1 : signal == "TERM" ? 15 : 9);
      return string.Join(" ", members);
    }

    public static void Detach(string program, string arguments) {
      Process.Start(new ProcessStartInfo("/usr/bin/setsid", $"-f \"{program}\" {arguments}") {
        RedirectStandardInput = true, RedirectStandardOutput = true, RedirectStandardError = true
      });
    }
  }
}
