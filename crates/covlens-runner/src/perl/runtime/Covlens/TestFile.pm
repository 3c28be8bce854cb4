# Runs in the process of a file of tests. It reports subtests, and the file too if no harness does.
package Covlens::TestFile;

my $SEPARATOR = ' > ';

# From a callback, through Test2::API::context and Test::Builder::ctx.
my $FRAMES_TO_BUILDER = 3;

# These make tests fail on purpose, and then take that back.
my @TESTERS = qw(Test/Builder/Tester.pm Test/Tester.pm);

# The file, and the subtests that are running, outermost first.
my @running;
my ( $process, $reports_file, $is_following, $root_hub );

sub start {
    my $file = Covlens::Tests::for_file($0);
    $process      = $$;
    $reports_file = !Covlens::Log::is_of_test();
    if ( !$reports_file ) {
        $file->{context} = Covlens::Log::context();
    }
    elsif ( Covlens::Tests::is_left_out($file) ) {
        syswrite STDOUT, "1..0 # SKIP left out by covlens\n";
        exit 0;
    }
    else {
        Covlens::Log::write_down( Covlens::Tests::beginning($file) );
        Covlens::Probes::enter( $file->{context} );
    }
    @running = ($file);
    return;
}

# Test::More is built on Test2. Its callbacks add no frame to the stack that a test sees.
sub follow_test2 {
    return if $is_following || !$INC{'Test2/API.pm'} || !api('test2_add_callback_pre_subtest');

    # Its subs exist before its top level has run.
    return if !@{'Test2::API::EXPORT_OK'};
    $is_following = 1;
    api('test2_add_callback_pre_subtest')->( \&begin_subtest );
    api('test2_add_callback_context_acquire')->( \&note_exception );
    api('test2_add_callback_context_init')->( \&start_listening );
    return;
}

# Any earlier, we would make the hub before the test has had its say about that.
sub start_listening {
    return if $root_hub;
    ($root_hub) = api('test2_stack')->()->all;
    $root_hub->listen( \&hear, inherit => 1 ) if $root_hub;
    return;
}

sub api {
    my ($name) = @_;
    return 'Test2::API'->can($name);
}

sub is_ours {
    return $$ == $process && @running && !grep { $INC{$_} } @TESTERS;
}

sub begin_subtest {
    my ($name) = @_;
    return if !is_ours() || !$root_hub;
    local $^W = 0;
    my ( undef, @hubs ) = api('test2_stack')->()->all;
    return if grep { !$_->isa('Test2::Hub::Subtest') } @hubs;

    # One that was left by an exception has had no result.
    end_subtest( 'error', 'it ended without a result' ) while @running > @hubs + 1;
    my $parent = $running[-1];
    my $title  = Covlens::Log::as_bytes($name);
    my $test   = Covlens::Tests::named( "$parent->{id}$SEPARATOR$title", $parent->{home} );
    $test->{outer_hub} = $hubs[-1] // $root_hub;
    push @running, $test;
    Covlens::Log::write_down( Covlens::Tests::beginning($test) );
    Covlens::Probes::enter( $test->{context} );
    return;
}

# Test::More says that a subtest has passed, and only then throws what it died of.
sub note_exception {
    return if ref $@ eq q{} && $@ eq q{} || @running < 2;
    return if ( ( caller $FRAMES_TO_BUILDER )[3] // q{} ) ne 'Test::Builder::finalize';
    my $test = $running[-1];
    my $hub  = api('test2_stack')->()->top;
    $test->{exception} //= ref $@ eq q{} ? $@ : 'it died with a ' . ref $@
        if $hub != $test->{outer_hub};
    return;
}

# A subtest ends as an assertion of the test around it.
sub hear {
    my ( $hub, $event ) = @_;
    my $has_failed = $event->causes_fail;
    return if !$has_failed && @running == 1 && !$running[0]{is_failing};
    return if !is_ours();
    local $^W = 0;
    my $test = $running[-1];
    if ( $test->{outer_hub} && $hub == $test->{outer_hub} && $event->increments_count ) {
        my $outcome  = outcome( $event, $has_failed );
        my $has_died = defined $test->{exception} && $outcome ne 'skipped';
        end_subtest( $has_died ? ( 'error', $test->{exception} ) : ( $outcome, $test->{message} ) );
        $running[-1]{message} //= $test->{message} if $has_failed;
    }
    elsif ( $has_failed && !defined $test->{message} ) {
        $test->{is_failing} = 1;
        $test->{message}    = diagnostics($event);
        give_up() if @running == 1;
    }
    elsif ( $test->{is_failing} ) {
        $test->{is_failing} = !$event->increments_count;
        $test->{message} .= diagnostics($event) if $test->{is_failing};
    }
    return;
}

sub diagnostics {
    my ($event) = @_;
    my $facets  = $event->facet_data;
    my @lines   = map { $_->{details} } grep { $_->{debug} } @{ $facets->{info} // [] };
    if ( $facets->{assert} && !$facets->{assert}{no_debug} ) {
        my ( undef, $path, $line ) = @{ $facets->{trace}{frame} };
        unshift @lines, "Failed test '$facets->{assert}{details}' at $path line $line.";
    }
    return join q{}, map { s/\n?\z/\n/r } grep { ref eq q{} } @lines;
}

sub outcome {
    my ( $event, $has_failed ) = @_;
    return 'failed' if $has_failed;
    my $facets = $event->facet_data;
    return 'expected-failure' if !$facets->{assert}{pass};
    my @plans      = map  { $_->{plan} // () } @{ $facets->{parent}{children} // [] };
    my $is_skipped = grep { $_->{skip} || lc( $_->{tag} // q{} ) eq 'skip' } @plans,
        @{ $facets->{amnesty} // [] };
    return $is_skipped ? 'skipped' : 'passed';
}

sub end_subtest {
    my ( $outcome, $message ) = @_;
    my $test = pop @running;
    Covlens::Probes::enter( $running[-1]{context} );
    Covlens::Log::write_down( Covlens::Tests::ending( $test, $outcome, $message ) );
    return;
}

# A trial ends at the first failure, and need not wait for the harness to say so.
sub give_up {
    return if !defined Covlens::Manifest::setting('edited');
    Covlens::Log::write_down(
        Covlens::Tests::ending( $running[0], 'failed', $running[0]{message} ) );
    return;
}

sub finish {
    my ($status) = @_;
    return if $$ != $process || !@running;
    end_subtest( $status ? 'error' : 'skipped', 'the program ended within it' ) while @running > 1;
    my $file = pop @running;
    return if !$reports_file;
    my ( $outcome, $message ) = ( 'passed', undef );
    if ( $root_hub && $root_hub->failed ) {
        ( $outcome, $message ) = ( 'failed', $file->{message} );
    }
    elsif ($status) {
        ( $outcome, $message ) = ( 'error', $file->{message} // "it exited with status $status" );
    }
    elsif ( $root_hub && $root_hub->skip_reason ) {
        ( $outcome, $message ) = ( 'skipped', $root_hub->skip_reason );
    }
    Covlens::Log::write_down( Covlens::Tests::ending( $file, $outcome, $message ) );
    return;
}

1;
