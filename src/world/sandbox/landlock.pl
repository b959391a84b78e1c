# Arguments: the rights to limit, those granted on a folder and on a file, the capabilities to keep,
# then --bind and --dev-bind options, "--" and the command.
my ($limited, $on_folder, $on_file, $kept) = map { $_ + 0 } splice @ARGV, 0, 4;

my $ruleset = syscall 444, my $attributes = pack('Q', $limited), 8, 0;
$ruleset >= 0 or fail 'landlock_create_ruleset';
while ((my $option = shift) ne '--') {
  my $handle = handle((splice @ARGV, 0, 2)[0]);
  my $rule = pack 'Ql', $option eq '--bind' && -d $handle ? $on_folder : $on_file, fileno $handle;
  syscall(445, $ruleset, 1, $rule, 0) == 0 or fail 'landlock_add_rule';
}
syscall(446, $ruleset, 0) == 0 or fail 'landlock_restrict_self';

my ($header, $sets) = (pack('Ll', 0x20080522, 0), pack 'L6');
syscall($capget, $header, $sets) == 0 or fail 'capget';
$sets &= pack 'L6', ($kept) x 3;
syscall($capset, $header, $sets) == 0 or fail 'capset';
start;
