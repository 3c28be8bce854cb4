# What the probes call.
#
# A file is known by its first slot, and has an array of the probes that the running test has hit.
# A probe calls `hit` only if it is not in there.
package Covlens::Probes;

my @seen_arrays;
my ( $is_counting, %counts, $counting_process, $counting_log );

# In a live run, the second in which each slot was last reported outside of tests.
my ( $is_live, @seconds );

sub start {
    ( $is_counting, $is_live ) = @_;
    $counting_process = 0;
    return;
}

sub announce {
    my ($source) = @_;
    push @seen_arrays, \@{"Covlens::seen$source->{first_slot}"};
    Covlens::Log::write_down(
        [ 'enter', Covlens::Log::context() ],
        [ 'load',  @{$source}{qw(path code probe_count first_slot)} ],
    );
    return;
}

sub Covlens::hit {
    my ( $first_slot, $probe ) = @_;
    my $slot    = $first_slot + $probe;
    my $repeats = $is_live && Covlens::Log::context() eq q{};
    if ($is_counting) {
        hold_counts() if $$ != $counting_process;
        return 1      if $counts{$slot}++ && !$repeats;
    }
    elsif ( !$repeats ) {
        ${"Covlens::seen$first_slot"}[$probe] = 1;
    }
    if ($repeats) {
        my $previous = $seconds[$slot];
        $seconds[$slot] = time;
        Covlens::Log::mark_again($slot) if $previous && $previous != $seconds[$slot];
        return 1                        if $previous;
    }
    Covlens::Log::write_lines( "hits\t" . Covlens::Log::context() . "\t$slot\n" );
    return 1;
}

# Passes a value on, with a hit if it has this truth. An object is not asked for its own.
sub Covlens::hit_if {
    my ( $first_slot, $probe, $truth, $value ) = @_;
    my $is_true = ref $value ne q{} || $value;
    if ( !$is_true == !$truth && !${"Covlens::seen$first_slot"}[$probe] ) {
        Covlens::hit( $first_slot, $probe );
    }
    return $value;
}

# These stand in arms that are never taken.
sub Covlens::never : lvalue { return $Covlens::never }
@Covlens::never = ( $Covlens::never = undef );

sub enter {
    my ($context) = @_;
    send_counts();
    @{$_} = () for @seen_arrays;
    Covlens::Log::set_context($context);

    # For the processes that the test starts.
    $ENV{COVLENS_CONTEXT} = $context if exists $ENV{COVLENS_RUN};
    return;
}

# A fork must not send its parent's counts. Each process says in a log of its own that it has some.
sub hold_counts {
    %counts           = ();
    $counting_process = $$;
    $counting_log     = Covlens::Log::path_for( Covlens::Log::new_name() );
    Covlens::Log::append( $counting_log,
        Covlens::Log::lines( Covlens::Log::greeting(), ['hold'] ) );
    return;
}

sub send_counts {
    return if !%counts || $$ != $counting_process;
    Covlens::Log::write_down( [ 'counts', join q{ }, map { "$_:$counts{$_}" } keys %counts ] );
    %counts = ();
    return;
}

sub finish {
    send_counts();
    Covlens::Log::append( $counting_log, "end\n" ) if $$ == $counting_process;

    # Destructors may still run. Their hits count, but not how many there are.
    $is_counting = 0;
    Covlens::Log::write_lines(q{}) if Covlens::Log::has_unsent();
    return;
}

1;
