# The messages about a test, and which tests are left out.
package Covlens::Tests;

my $MAX_MESSAGE_LENGTH = 4000;

my ($CLOCK) = Covlens::Native::functions( 'Time::HiRes', 'time' );
my $skipping;

sub microseconds {
    return int( 1e6 * ( $CLOCK ? $CLOCK->() : time ) );
}

sub for_file {
    my ($path) = @_;
    local $!;
    my $home   = Covlens::Files::real_path($path);
    my $folder = Covlens::Files::working_folder() . '/';
    my $id = index( $path, $folder ) == 0 ? substr $path, length $folder : $path =~ s{\A[.]/+}{}r;
    return named( $id, $home );
}

sub named {
    my ( $id, $home ) = @_;
    return {
        id      => $id,
        home    => $home,
        context => Covlens::Log::new_name(),
        start   => microseconds()
    };
}

sub beginning {
    my ($test) = @_;
    return ( [ 'test', @{$test}{qw(context start id)} ], [ 'home', @{$test}{qw(context home)} ] );
}

sub ending {
    my ( $test, $outcome, $message ) = @_;
    my $duration = microseconds() - $test->{start};
    $message = substr( $message // q{}, 0, $MAX_MESSAGE_LENGTH ) =~ s/\A\s+|\s+\z//gr;
    my @frames = $outcome eq 'failed' || $outcome eq 'error' ? frames($message) : ();
    return ( [ 'result', $test->{context}, $outcome, $duration > 0 ? $duration : 0, $message ],
        map { [ 'frame', $test->{context}, @{$_} ] } @frames );
}

# The places that the first failure names, outermost first.
sub frames {
    my ($message) = @_;
    local $!;
    my ($first) = $message =~ /\A(.*?Failed test.*?)Failed test/s;
    my @places = ( $first // $message ) =~ /\bat (?!.* at .* line \d)(.+?) line (\d+)/g;
    my @frames;
    while ( my ( $path, $line ) = splice @places, 0, 2 ) {
        my $source = Covlens::Sources::find($path);
        $path = Covlens::Manifest::setting('root') . "/$source->{path}" if $source;
        push @frames, [ Covlens::Files::real_path($path), $line ];
    }

    # An assertion names its own place first, and then quotes what was thrown within it.
    my @assertion = $message =~ /\A[^\n]*Failed test/ ? splice @frames, 0, 1 : ();
    return ( @assertion, reverse @frames );
}

# A file runs whole or not at all, since its subtests build on each other.
sub is_left_out {
    my ($test) = @_;
    if ( $ENV{COVLENS_SKIP_NESTED_AND_FUZZING} ) {
        return 1
            if Covlens::Files::name_of( $test->{id} ) =~
            /(?<![a-z])(?:nested[-_]run|fuzz)(?![a-z])/i;
    }
    return 0 if !Covlens::Manifest::setting('selective');
    $skipping //= read_skipping();
    return $skipping->{test}{ $test->{id} } && $skipping->{home}{ $test->{home} };
}

sub read_skipping {
    local $!;
    my $root = Covlens::Manifest::setting('root');
    my %skipping;
    for my $message ( Covlens::Files::messages( Covlens::Manifest::run_folder() . '/skip' ) ) {
        my ( $kind, $name ) = @{$message};
        $skipping{test}{$name}         = 1 if $kind eq 'test';
        $skipping{home}{"$root/$name"} = 1 if $kind eq 'file';
    }
    return \%skipping;
}

1;
