# Starts the runtime, before the program is compiled.
#
# The program must not be able to tell. So the runtime loads no module, not even strict, and takes
# its own files out of %INC and @INC. It does not stat, since that would change what `_` holds.
package Covlens;

my ($HOME) = __FILE__ =~ m{\A(.*)/}s;
my ( %is_loaded, $is_recording, $is_test_file );

sub import {
    local ( $!, $^W );
    @INC = grep { ref || $_ ne $HOME } @INC;
    return if $is_recording || !$ENV{COVLENS_RUN};

    load(qw(Files Log Manifest Probes Sources Folder SearchPath));
    my $run = Covlens::Files::trusted( $ENV{COVLENS_RUN} );
    $is_recording = Covlens::Manifest::read_from($run) or return;
    Covlens::Log::start($run);
    Covlens::Probes::start( map { Covlens::Manifest::setting($_) } qw(counts live) );
    Covlens::Sources::report_unserved('was loaded by a -M switch, before covlens could start');
    Covlens::SearchPath::install( \&follow_test_modules );

    if ( Covlens::Sources::may_be_source($0) ) {
        load(qw(Native Script));
        Covlens::Script::serve($0);
    }
    if ( Covlens::Log::is_of_test() || ( $0 =~ /[.]t\z/ && !$ENV{COVLENS_CONTEXT} && !$^C ) ) {
        load(qw(Native Tests TestFile));
        $is_test_file = 1;
        Covlens::TestFile::start();
    }
    return;
}

sub load {
    my @names = @_;
    local ( $!, $@, $^W );
    for my $name ( grep { !$is_loaded{$_}++ } @names ) {
        my $file = "$HOME/Covlens/$name.pm";
        require $file;
        delete $INC{$file};
    }
    return;
}

# Called whenever more may have been loaded.
sub follow_test_modules {
    if ($is_test_file) {
        Covlens::TestFile::follow_test2();
    }
    elsif ($INC{'TAP/Harness.pm'}
        && !$is_loaded{Harness}
        && defined &{'TAP::Harness::finish_parser'} )
    {
        return if Covlens::Log::context() ne q{};
        load(qw(Native Tests Harness));
        Covlens::Harness::install();
    }
    return;
}

# Until now, a second -M switch may name this module.
CHECK { delete $INC{'Covlens.pm'} }

INIT {
    if ($is_recording) {

        # It loads the harness under a local @INC, where we would not notice.
        if ( $INC{'Module/Build/Base.pm'} && Covlens::Log::context() eq q{} ) {
            local ( $!, $@ );
            require TAP::Harness;
        }
        follow_test_modules();
    }
}

# It was compiled first, and so runs last.
END {
    if ($is_recording) {
        local ( $!, $^W );
        Covlens::SearchPath::remove();
        Covlens::Sources::report_unserved('was loaded by its path, or through a local @INC');
        Covlens::TestFile::finish($?) if $is_test_file;
        Covlens::Probes::finish();
    }
}

1;
