# All that the login shell sees. It reads a newline, a #, a length of eight digits and a program.
# It passes through cmd, sh, fish and csh as one line, so it has no quotes and none of & | < > ^ % ! \
$stdin = $console = [Console]::OpenStandardInput();
# On the pipes of sshd, the console stream of .NET Framework hangs once it has run dry (PowerShell
# issue 14478). A file stream on the handle inside it does not. 36 asks for private fields.
foreach ($field in $console.GetType().GetFields(36)) {
  if ($field.FieldType -eq [Microsoft.Win32.SafeHandles.SafeFileHandle]) {
    $stdin = [IO.FileStream]::new($field.GetValue($console), [IO.FileAccess]::Read, 1)
  }
};
$reader = [IO.BinaryReader]::new($stdin);
$text = [Text.Encoding]::UTF8;
. ([scriptblock]::Create($text.GetString($reader.ReadBytes($text.GetString($reader.ReadBytes(10), 2, 8)))));
[Environment]::Exit(1)
