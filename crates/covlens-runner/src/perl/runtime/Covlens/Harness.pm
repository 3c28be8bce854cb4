# Follows TAP::Harness, which is behind prove, `make test` and `Build test`.
#
# Only the harness knows how a file of tests has ended. It writes that into the log of the file's
# process, so the test and its subtests are one group.
package Covlens::Harness;

my $MAX_KEPT_ERRORS = 1 << 16;

# By the address of the parser that reads the test's output.
my %running;

sub install {
    around( 'TAP::Harness', 'aggregate_tests', \&run_session );
    around( 'TAP::Harness', 'make_parser',     \&begin_test );
    around( 'TAP::Harness', 'finish_parser',   \&end_test );
    return;
}

sub around {
    my ( $class, $name, $wrapper ) = @_;
    my $original = $class->can($name) or return;
    local $^W = 0;
    *{"${class}::$name"} = sub { return $wrapper->( $original, @_ ) };
    return;
}

sub run_session {
    my ( $original, $harness, $aggregate, @tests ) = @_;
    @tests = grep { !Covlens::Tests::is_left_out( Covlens::Tests::for_file( ref ? $_->[0] : $_ ) ) }
        @tests;
    Covlens::Log::write_down( ['session'] );
    my $has_ended = eval { $original->( $harness, $aggregate, @tests ); 1 };
    my $error     = $@;
    Covlens::Log::write_down(
        [ 'session-end', $has_ended ? q{} : $error =~ s/\s+/ /gr =~ s/ \z//r ] );
    die $error if !$has_ended;
    return;
}

sub begin_test {
    my ( $original, $harness, $job ) = @_;
    my $test = Covlens::Tests::for_file( $job->filename );
    write_down( $test, Covlens::Log::greeting(), Covlens::Tests::beginning($test) );
    local $ENV{COVLENS_CONTEXT}   = $test->{context};
    local $ENV{COVLENS_TEST_FILE} = $job->filename;
    my ( $parser, $session ) = $original->( $harness, $job );
    $running{ 0 + $parser } = $test;
    listen_to_errors( $parser, $test );
    return ( $parser, $session );
}

sub end_test {
    my ( $original, $harness, $parser, @rest ) = @_;
    my $test = delete $running{ 0 + $parser };
    write_down( $test, Covlens::Tests::ending( $test, outcome( $parser, $test->{errors} ) ) )
        if $test;
    return $original->( $harness, $parser, @rest );
}

sub outcome {
    my ( $parser, $errors ) = @_;
    if ( !$parser->has_problems ) {
        return $parser->skip_all ? ( 'skipped', $parser->skip_all ) : 'passed';
    }
    return ( 'failed', $errors || 'not ok: ' . join q{, }, $parser->failed ) if $parser->failed;
    my @problems =
        ( $parser->parse_errors, $parser->wait ? 'its wait status is ' . $parser->wait : () );
    return ( 'error', $errors || join "\n", @problems );
}

# The harness copies a test's standard error to its own, and keeps nothing of it.
sub listen_to_errors {
    my ( $parser, $test ) = @_;
    my $iterator = $parser->can('_iterator') && $parser->_iterator;
    return if !$iterator || !$iterator->isa('TAP::Parser::Iterator::Process');
    my $read_line = $iterator->{_next} ||= $iterator->_next;
    my $copier    = \do { local *STDERR };
    tie *{$copier}, __PACKAGE__, *STDERR{IO}, \( $test->{errors} = q{} );
    $iterator->{_next} = sub {
        local *STDERR = $copier;
        return $read_line->();
    };
    return;
}

sub TIEHANDLE {
    my ( $class, $handle, $errors ) = @_;
    return bless { handle => $handle, errors => $errors }, $class;
}

sub PRINT {
    my ( $self, @chunks ) = @_;
    ${ $self->{errors} } .= join q{}, @chunks if length ${ $self->{errors} } < $MAX_KEPT_ERRORS;
    return print { $self->{handle} } @chunks;
}

sub write_down {
    my ( $test, @messages ) = @_;
    Covlens::Log::append( Covlens::Log::path_for( $test->{context} ),
        Covlens::Log::lines(@messages) );
    return;
}

1;
