// The system calls that .NET Framework lacks. Windows PowerShell compiles this as C# 5.
using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Diagnostics;
using System.IO;
using System.Runtime.InteropServices;
using System.Security.Principal;
using System.Text;
using System.Threading;
using Microsoft.Win32.SafeHandles;

namespace Farhand {
  public class Seen {
    public string Reason, Parent, Name, RealPath, Stamp;
    public bool IsFile, IsFolder;
  }

  public static class Native {
    const string Kernel = "kernel32.dll", Security = "advapi32.dll";
    const CharSet Wide = CharSet.Unicode;
    const uint ReadAttributes = 0x80, ShareAll = 7, OpenExisting = 3, OpenFolders = 0x2000000, OpenLinks = 0x200000;
    const uint ReadOnlyBit = 1, FolderBit = 0x10, LinkTagBit = 0x20000000, DiskFile = 1, OwnerAndGroup = 3, Dacl = 4;
    const int BasicInfo = 0, TagInfo = 9, JobAccounting = 1, JobLimits = 9;
    const uint KillOnClose = 0x2000, QueryAndTerminate = 0xc, BreakAway = 0x1000000, NoWindow = 0x8000000;
    const uint ReplaceExisting = 1, WriteThrough = 8, IgnoreMergeErrors = 2, Read = 0x80000000, Inherit = 1;
    const int StandardInput = -10;

    // Structures that hold only numbers are passed as arrays.
    [DllImport(Kernel, CharSet = Wide, SetLastError = true)] static extern SafeFileHandle CreateFile(string path, uint access, uint share, IntPtr security, uint how, uint flags, IntPtr template);
    [DllImport(Kernel, CharSet = Wide, SetLastError = true)] static extern int GetFinalPathNameByHandle(SafeFileHandle file, StringBuilder path, int size, uint flags);
    [DllImport(Kernel, SetLastError = true)] static extern bool GetFileInformationByHandle(SafeFileHandle file, [Out] uint[] info);
    [DllImport(Kernel, SetLastError = true)] static extern bool GetFileInformationByHandleEx(SafeFileHandle file, int kind, [Out] long[] info, int size);
    [DllImport(Kernel, SetLastError = true)] static extern bool SetHandleInformation(SafeFileHandle file, uint mask, uint flags);
    [DllImport(Kernel, SetLastError = true)] static extern bool SetStdHandle(int which, SafeFileHandle file);
    [DllImport(Kernel)] static extern uint GetFileType(SafeFileHandle file);
    [DllImport(Kernel, CharSet = Wide, SetLastError = true)] static extern bool CreateDirectory(string path, IntPtr[] security);
    [DllImport(Kernel, CharSet = Wide, SetLastError = true)] static extern bool MoveFileEx(string from, string to, uint flags);
    [DllImport(Kernel, CharSet = Wide, SetLastError = true)] static extern bool ReplaceFile(string old, string fresh, string backup, uint flags, IntPtr unused, IntPtr alsoUnused);
    [DllImport(Security, CharSet = Wide, SetLastError = true)] static extern bool GetFileSecurity(string path, uint parts, [Out] byte[] descriptor, int size, out int needed);
    [DllImport(Security, CharSet = Wide, SetLastError = true)] static extern bool SetFileSecurity(string path, uint parts, byte[] descriptor);
    [DllImport(Security, CharSet = Wide, SetLastError = true)] static extern bool ConvertStringSecurityDescriptorToSecurityDescriptor(string text, uint revision, out IntPtr descriptor, IntPtr size);
    [DllImport(Kernel, CharSet = Wide, SetLastError = true)] static extern SafeFileHandle CreateJobObject(IntPtr security, string name);
    [DllImport(Kernel, CharSet = Wide, SetLastError = true)] static extern SafeFileHandle OpenJobObject(uint access, bool inherit, string name);
    [DllImport(Kernel, SetLastError = true)] static extern bool SetInformationJobObject(SafeFileHandle job, int kind, uint[] info, int size);
    [DllImport(Kernel, SetLastError = true)] static extern bool QueryInformationJobObject(SafeFileHandle job, int kind, [Out] uint[] info, int size, IntPtr written);
    [DllImport(Kernel, SetLastError = true)] static extern bool AssignProcessToJobObject(SafeFileHandle job, IntPtr process);
    [DllImport(Kernel, SetLastError = true)] static extern bool TerminateJobObject(SafeFileHandle job, uint code);
    [DllImport(Kernel, CharSet = Wide, SetLastError = true)] static extern bool CreateProcess(string program, StringBuilder line, IntPtr processSecurity, IntPtr threadSecurity, bool inherit, uint flags, IntPtr environment, string cwd, int[] startup, [Out] IntPtr[] started);

    static readonly Dictionary<int, SafeFileHandle> trees = new Dictionary<int, SafeFileHandle>();
    static SafeFileHandle noInput;

    static void Check(bool done) {
      if (!done) throw new Win32Exception(Marshal.GetLastWin32Error());
    }

    public static string Reason(int code) {
      switch (code) {
        case 2: case 3: case 15: case 123: case 161: return "No such file or directory";
        case 5: return "Permission denied";
        case 32: case 33: case 1175: return "Another program has it open";
        case 39: case 112: return "No space left on device";
        case 80: case 183: return "File exists";
        case 267: return "Not a directory";
        default: return new Win32Exception(code).Message;
      }
    }

    public static string Long(string path) {
      if (path.Length < 240 || path.StartsWith(@"\\?\")) return path;
      return path.StartsWith(@"\\") ? @"\\?\UNC" + path.Substring(1) : @"\\?\" + path;
    }

    // The real path has gone through junctions, links, substituted drives and short names, and has
    // the letter case that is stored.
    public static Seen Stat(string path, bool follow) {
      var seen = new Seen();
      string trimmed = path.TrimEnd('\\');
      int slash = trimmed.LastIndexOf('\\');
      seen.Name = trimmed.Substring(slash + 1);
      // Only a drive keeps its slash: with one, a file would seem to be absent.
      if (slash > 1) seen.Parent = trimmed.Substring(0, slash == 2 ? 3 : slash);
      uint flags = follow ? OpenFolders : OpenFolders | OpenLinks;
      using (var file = CreateFile(Long(path), ReadAttributes, ShareAll, IntPtr.Zero, OpenExisting, flags, IntPtr.Zero)) {
        if (file.IsInvalid || !Describe(file, path, follow, seen)) seen.Reason = Reason(Marshal.GetLastWin32Error());
      }
      return seen;
    }

    static bool Describe(SafeFileHandle file, string path, bool follow, Seen seen) {
      seen.RealPath = path;
      seen.Stamp = "0 0 0:0 0/0";
      if (GetFileType(file) != DiskFile) return true;
      uint[] info = new uint[13];
      long[] times = new long[5], tag = new long[1];
      if (!GetFileInformationByHandle(file, info) || !GetFileInformationByHandleEx(file, BasicInfo, times, 40)) return false;
      if (follow) {
        var real = new StringBuilder(512);
        int length = GetFinalPathNameByHandle(file, real, real.Capacity, 0);
        if (length >= real.Capacity) length = GetFinalPathNameByHandle(file, real = new StringBuilder(length), length, 0);
        if (length == 0) return false;
        seen.RealPath = real.Replace(@"\\?\UNC\", @"\\").Replace(@"\\?\", "").ToString();
      }
      // A OneDrive file is a reparse point too, but not one that names another file.
      bool isLink = !follow && GetFileInformationByHandleEx(file, TagInfo, tag, 8) && (tag[0] >> 32 & LinkTagBit) != 0;
      seen.IsFolder = !isLink && (info[0] & FolderBit) != 0;
      seen.IsFile = !isLink && !seen.IsFolder;
      int mode = isLink ? 0xa1ff : seen.IsFolder ? 0x41ff : (info[0] & ReadOnlyBit) != 0 ? 0x8124 : 0x81b6;
      seen.Stamp = string.Format("{0} {1:x} {2}:{3} {4}/{5}", (long) info[8] << 32 | info[9], mode, info[7],
        (ulong) info[11] << 32 | info[12], Seconds(times[2]), Seconds(times[3]));
      return true;
    }

    static string Seconds(long ticks) {
      return string.Format("{0}.{1:D7}00", ticks / 10000000, ticks % 10000000);
    }

    public static bool IsProgram(string path) {
      return File.Exists(path);
    }

    public static void MakePrivateFolder(string path) {
      IntPtr descriptor;
      string onlyUs = "D:P(A;OICI;FA;;;" + WindowsIdentity.GetCurrent().User.Value + ")(A;OICI;FA;;;SY)";
      Check(ConvertStringSecurityDescriptorToSecurityDescriptor(onlyUs, 1, out descriptor, IntPtr.Zero));
      Check(CreateDirectory(path, new[] { new IntPtr(3 * IntPtr.Size), descriptor, IntPtr.Zero }));
    }

    public static void CopyAccess(string from, string to) {
      var descriptor = new byte[0x10100];
      int needed;
      // FAT has no access lists.
      if (GetFileSecurity(Long(from), Dacl, descriptor, descriptor.Length, out needed)) Check(SetFileSecurity(Long(to), Dacl, descriptor));
    }

    // ReplaceFile keeps neither the other names of a file nor its owner.
    public static bool RenameKeepsAll(string target, string temp) {
      uint[] info = new uint[13];
      using (var file = CreateFile(Long(target), ReadAttributes, ShareAll, IntPtr.Zero, OpenExisting, 0, IntPtr.Zero)) {
        if (file.IsInvalid || !GetFileInformationByHandle(file, info) || info[10] > 1) return false;
      }
      return OwnerOf(target) == OwnerOf(temp);
    }

    static string OwnerOf(string path) {
      var descriptor = new byte[512];
      int needed;
      return GetFileSecurity(Long(path), OwnerAndGroup, descriptor, descriptor.Length, out needed) ? Convert.ToBase64String(descriptor) : "";
    }

    // ReplaceFile keeps the old file's access list, attributes and streams.
    public static void Rename(string temp, string target, bool replace) {
      temp = Long(temp);
      target = Long(target);
      for (int tries = 0; ; tries++) {
        bool done = replace && File.Exists(target)
          ? ReplaceFile(target, temp, null, IgnoreMergeErrors, IntPtr.Zero, IntPtr.Zero)
          : MoveFileEx(temp, target, replace ? ReplaceExisting | WriteThrough : WriteThrough);
        int code = Marshal.GetLastWin32Error();
        if (done) return;
        // Virus scanners hold new files for a moment. With 1176 and 1177 the old file has already
        // gone, and the next try moves the new one in.
        if (tries == 20 || (code != 32 && (code < 1175 || code > 1177))) throw new Win32Exception(code);
        Thread.Sleep(25);
      }
    }

    // A command whose input is not redirected gets that of this process.
    public static void PassOnNoInput() {
      if (noInput == null) noInput = CreateFile("NUL", Read, ShareAll, IntPtr.Zero, OpenExisting, 0, IntPtr.Zero);
      Check(SetHandleInformation(noInput, Inherit, Inherit) && SetStdHandle(StandardInput, noInput));
    }

    // A job object holds the command and all that it starts, and ends them if this process ends.
    public static Process Start(ProcessStartInfo start, string name) {
      // .NET Framework would begin the command's input with this encoding's byte order mark.
      if (Console.InputEncoding.GetPreamble().Length > 0) Console.InputEncoding = new UTF8Encoding(false);
      var process = Process.Start(start);
      var tree = CreateJobObject(IntPtr.Zero, "farhand-tree-" + process.Id);
      var limits = new uint[IntPtr.Size == 8 ? 36 : 28];
      limits[4] = KillOnClose;
      bool held = !tree.IsInvalid && AssignProcessToJobObject(tree, process.Handle) && SetInformationJobObject(tree, JobLimits, limits, 4 * limits.Length);
      if (!held && !process.HasExited) {
        process.Kill();
        throw new Win32Exception();
      }
      trees[process.Id] = tree;
      return process;
    }

    // Windows has no gentle way to end a process that has no window, so TERM is as final as KILL.
    public static string Signal(int root, string signal, string known) {
      using (var tree = OpenJobObject(QueryAndTerminate, false, "farhand-tree-" + root)) {
        var counts = new uint[12];
        if (tree.IsInvalid) return "";
        Check(QueryInformationJobObject(tree, JobAccounting, counts, 48, IntPtr.Zero));
        if (counts[10] == 0) return "";
        if (signal != "0") TerminateJobObject(tree, signal == "TERM" ? 143u : 137u);
        return root.ToString();
      }
    }

    // Until now the process's handle has kept its PID, and so its tree's name, from being reused.
    public static void Release(Process process) {
      trees[process.Id].Dispose();
      trees.Remove(process.Id);
      process.Dispose();
    }

    // Leaves the job object of the ssh session, and takes none of its handles.
    public static void Detach(string program, string arguments) {
      var startup = new int[IntPtr.Size == 8 ? 26 : 17];
      startup[0] = 4 * startup.Length;
      var line = new StringBuilder("\"" + program + "\" " + arguments);
      Check(CreateProcess(program, line, IntPtr.Zero, IntPtr.Zero, false, BreakAway | NoWindow, IntPtr.Zero, null, startup, new IntPtr[4]));
    }
  }
}
