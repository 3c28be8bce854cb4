# Appends messages to this process's log.
#
# The file is opened for each message, so the program never meets our descriptor, and may close
# them all. A fork goes on in its parent's log.
package Covlens::Log;

my %ESCAPED = ( "\t" => '\\t', "\n" => '\\n', '\\' => '\\\\' );

my ( $folder, $path, $is_of_test );
my ( $context, $unsent ) = ( q{}, q{} );
my $name_count = 0;

# A harness begins the log of each file of tests, and names it to that file's process.
sub start {
    ($folder) = @_;
    $context    = $ENV{COVLENS_CONTEXT} // q{};
    $is_of_test = $context ne q{} && ( $ENV{COVLENS_TEST_FILE} // q{} ) eq $0;
    if ($is_of_test) {
        delete $ENV{COVLENS_TEST_FILE};
        $path = path_for($context);
    }
    else {
        $path = path_for( new_name() );
        write_down( greeting() );
    }
    return;
}

sub is_of_test { return $is_of_test }
sub context    { return $context }

sub set_context {
    ($context) = @_;
    return;
}

# Every hit is written at once, so no process needs shared memory.
sub greeting { return ( [ 'covlens', 1, 'perl' ], ['end'] ) }

# For a log or a context. An address stands in for chance, which is the program's to draw on.
sub new_name {
    return sprintf '%x-%x-%x-%x', $$, time, 0 + \$name_count, $name_count++;
}

sub path_for {
    my ($name) = @_;
    return Covlens::Files::trusted("$folder/$name.log");
}

# Each message is a reference to its fields.
sub write_down {
    my @messages = @_;
    return write_lines( lines(@messages) );
}

# What cannot be written now, as when no descriptor is free, is tried again with the next.
sub write_lines {
    my ($lines) = @_;
    my $text = $unsent . $lines;
    $unsent = q{};
    $unsent .= $text if !append( $path, $text );
    return;
}

sub has_unsent { return $unsent ne q{} }

sub append {
    my ( $file_path, $text ) = @_;
    local ( $!, $^W );
    open my $file, '>>:unix', $file_path or return 0;
    my $count = syswrite $file, $text;
    return close($file) && $count == length $text;
}

# For a hit that the log has already. Lines for these would fill the disk.
sub mark_again {
    my ($slot) = @_;
    local ( $!, $^W );
    my $file_path = $path =~ s/log\z/again/r;
    append( $file_path, q{} ) or return;
    open my $file, '+<:unix', $file_path or return;
    sysseek $file, $slot, 0 and syswrite $file, "\1";
    return close $file;
}

sub lines {
    my @messages = @_;
    my $lines    = q{};
    for my $message (@messages) {
        $lines .= join( "\t", map { field($_) } @{$message} ) . "\n";
    }
    return $lines;
}

sub field {
    my ($text) = @_;
    return as_bytes($text) =~ s/([\t\n\\])/$ESCAPED{$1}/gr;
}

sub as_bytes {
    my ($text) = @_;
    $text = "$text";
    utf8::encode($text) if utf8::is_utf8($text);
    return $text;
}

1;
