# Does with a mount namespace what bubblewrap would, for the few options that we use.
# --devpts is ours, and so is --keep, which leaves a path as writable as it is.
my ($NEW_MOUNTS, $NEW_USERS) = (0x20000, 0x10000000);
my ($REMOUNT, $BIND, $RECURSIVE, $SLAVE) = (32, 0x1000, 0x4000, 0x80000);
my %FLAGS = (ro => 1, nosuid => 2, nodev => 4, noexec => 8);
# ENOENT, EACCES, ENOTDIR, EINVAL, ENOTCONN and ESTALE.
my @OUT_OF_REACH = (2, 13, 20, 22, 107, 116);
my ($uid, $gid, $cwd) = ($> + 0, $) + 0, readlink '/proc/self/cwd');

sub put { open my $file, '>', $_[0] or fail $_[0]; syswrite $file, $_[1] or fail $_[0] }
sub mount { my @words = @_; syscall($mount, @words, (0) x (5 - @words)) == 0 }

if ($uid == 0) {
  syscall($unshare, $NEW_MOUNTS) == 0 or fail 'unshare';
} else {
  # The capabilities that this gives end when the command starts.
  syscall($unshare, $NEW_MOUNTS | $NEW_USERS) == 0 or fail 'unshare';
  put '/proc/self/setgroups', 'deny';
  put '/proc/self/uid_map', "$uid $uid 1";
  put '/proc/self/gid_map', "$gid $gid 1";
}
mount 0, '/', 0, $RECURSIVE | $SLAVE or fail 'mount /';

# Every source is opened before any mount can cover it.
my @steps;
while ((my $option = shift) ne '--') {
  my $source = $option =~ /bind/ ? handle shift : $option eq '--symlink' ? shift : undef;
  push @steps, [$option, $source, shift];
}

sub make_mount_point {
  my ($path, $is_file) = @_;
  mkdir substr $path, 0, pos $path while $path =~ m{.(?=/)}g;
  -e $path or $is_file ? open my $file, '>', $path : mkdir $path;
}

# The flags to add to the mounts at and below each path.
my %limits = ('' => $FLAGS{ro} | $FLAGS{nodev}, '/proc' => 0);
for (@steps) {
  my ($option, $source, $path) = @$_;
  if ($option eq '--symlink') {
    symlink $source, $path or fail $path;
    next;
  }
  make_mount_point $path, $source && !-d $source;
  if ($source) {
    mount '/proc/self/fd/' . fileno $source, $path, 0, $BIND | $RECURSIVE or fail $path;
  } elsif ($option eq '--tmpfs') {
    mount 'tmpfs', $path, 'tmpfs', 0, 'mode=755' or fail $path;
  } elsif ($option eq '--devpts') {
    mount 'devpts', $path, 'devpts', 0, 'newinstance,ptmxmode=666' or fail $path;
  }
  my $flags = $option =~ /dev/ ? 0 : $FLAGS{nodev};
  $flags |= $FLAGS{ro} if $option =~ /\bro\b/;
  $limits{$path =~ s{/\z}{}r} = $flags;
}

open my $table, '<', '/proc/self/mountinfo' or fail 'mountinfo';
my %options = map { (split / /)[4, 5] } <$table>;
while (my ($point, $options) = each %options) {
  $point =~ s/\\([0-7]{3})/chr oct $1/ge;
  my $above = $point;
  $above =~ s{/[^/]*\z}{} until exists $limits{$above};
  my $flags = $limits{$above} or next;
  $flags |= $FLAGS{$_} for split /,/, $options;
  next if mount 0, $point, 0, $REMOUNT | $BIND | $flags;
  # A mount that is covered, dead or closed to this account is out of the command's reach too.
  fail $point unless grep { $! == $_ } @OUT_OF_REACH;
}
chdir $cwd or fail $cwd;

# In a user namespace with every id, root keeps its power over files and has none over the system.
# Only a process that stays outside may write such a map.
if ($uid == 0) {
  my $parent = $$;
  my $child = open(my $mapper, '|-') // fail 'fork';
  if ($child == 0) {
    <STDIN>;
    for my $map ('uid_map', 'gid_map') {
      open my $own, '<', "/proc/self/$map";
      put "/proc/$parent/$map", join '', map { s/(\d+) +\d+/$1 $1/r } <$own>;
    }
    exit;
  }
  syscall($unshare, $NEW_USERS) == 0 or fail 'unshare';
  close $mapper or exit 125;
}
start;
