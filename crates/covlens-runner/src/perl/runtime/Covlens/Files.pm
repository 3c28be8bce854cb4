# Reads files and resolves paths, without the modules that usually do.
package Covlens::Files;

my $MAX_LINKS  = 40;
my $CHUNK_SIZE = 1 << 16;

# For what covlens itself has written, which taint mode cannot know.
sub trusted {
    my ($text)    = @_;
    my ($trusted) = $text =~ /\A(.*)\z/s;
    return $trusted;
}

sub content {
    my ($path) = @_;
    open my $file, '<:unix', $path or return;
    my $content = q{};
    while (1) {
        my $count = sysread $file, $content, $CHUNK_SIZE, length $content;
        return if !defined $count;
        last   if $count == 0;
    }
    close $file;
    return $content;
}

sub name_of {
    my ($path) = @_;
    return substr $path, rindex( $path, '/' ) + 1;
}

sub working_folder {
    my $getcwd = Internals->can('getcwd');
    return ( $getcwd ? $getcwd->() : readlink '/proc/self/cwd' ) // $ENV{PWD} // q{};
}

# An absolute path without links. It need not exist.
sub real_path {
    my ($path)  = @_;
    my $real    = $path =~ m{\A/} ? q{} : working_folder() =~ s{/\z}{}r;
    my @waiting = split m{/}, $path;
    my $links   = 0;
    while (@waiting) {
        my $name = shift @waiting;
        next if $name eq q{} || $name eq q{.};
        if ( $name eq q{..} ) {
            $real =~ s{/[^/]*\z}{};
            next;
        }
        my $target = $links < $MAX_LINKS ? readlink "$real/$name" : undef;
        if ( defined $target ) {
            $links++;
            $real = q{} if $target =~ m{\A/};
            unshift @waiting, split m{/}, $target;
        }
        else {
            $real .= "/$name";
        }
    }
    return $real;
}

# The lines of a file of the protocol, each as its fields.
sub messages {
    my ($path) = @_;
    my %unescaped = ( t => "\t", n => "\n", '\\' => '\\' );
    my @messages;
    for my $line ( split /\n/, trusted( content($path) // q{} ) ) {
        push @messages, [ map { s/\\(.)/$unescaped{$1}/gr } split /\t/, $line, -1 ];
    }
    return @messages;
}

1;
