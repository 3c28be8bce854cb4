# Tells the project's sources from other files, and gives the text to compile in their place.
package Covlens::Sources;

my ( %is_settled, %is_served );

sub may_be_source {
    my ($path) = @_;
    return scalar Covlens::Manifest::namesakes($path);
}

# The source that this file is, or that a build has copied it from.
sub find {
    my ($path)    = @_;
    my @namesakes = Covlens::Manifest::namesakes($path) or return;
    my $root      = Covlens::Manifest::setting('root') . '/';
    my $real      = Covlens::Files::real_path($path);
    return if index( $real, $root ) != 0;

    my $relative = substr $real, length $root;
    my ($source) = grep { $_->{path} eq $relative } @namesakes;
    return $source if $source;

    my ( $distribution, $name ) = $relative =~ m{\A(.*?)(?<![^/])blib/[^/]+/(.+)\z}s or return;
    my $content = Covlens::Files::content($real) // return;
    @namesakes = grep { index( $_->{path}, $distribution ) == 0 } @namesakes;
    my @usual =
        grep { $_->{path} =~ m{\A\Q$distribution\E(?:lib|bin|script)/\Q$name\E\z} } @namesakes;
    ($source) = grep { ( Covlens::Files::content("$root$_->{path}") // q{} ) eq $content } @usual,
        @namesakes;
    return $source // $usual[0];
}

# Returns the lines of the file, and those to compile. Returns nothing if it is to run as it is.
sub serve {
    my ($path) = @_;
    my $source = find($path) or return;
    $is_settled{$path} = 1;
    my $content = Covlens::Files::content($path) // return;
    my $text    = text_for( $source, $content );
    if ( !defined $text ) {
        my $is_copy = Covlens::Files::real_path($path) =~ m{/blib/};
        report( $source,
            $is_copy ? 'its copy in blib differs from it' : 'it changed during the run' );
        return;
    }

    # Perl passes over a byte order mark only if it reads the file itself.
    $text =~ s/\A\xEF\xBB\xBF//;
    return ( [ split /^/, $content ], [ split /^/, $text ] );
}

sub text_for {
    my ( $source, $content ) = @_;
    my $root = Covlens::Manifest::setting('root');
    if ( defined Covlens::Manifest::setting('edited') ) {
        my $on_disk = Covlens::Files::content("$root/$source->{path}") // return;
        return if $content ne $on_disk || length $content != $source->{size};
        return trusted_content( Covlens::Manifest::run_folder() . '/edited' );
    }

    my $code = trusted_content( Covlens::Manifest::setting('cache') . "/$source->{code}" );
    my ( $length, $texts ) = split /\n/, $code, 2;
    return if !$length || substr( $texts, 0, $length ) ne $content;
    my $text = substr $texts, $length;
    $text =~ s/COVLENS_START //;
    $text =~ s/COVLENS_FILE/$source->{first_slot}/g;
    Covlens::Probes::announce($source) if !$is_served{ $source->{path} }++;
    return $text;
}

sub trusted_content {
    my ($path) = @_;
    return Covlens::Files::trusted( Covlens::Files::content($path) // q{} );
}

sub report {
    my ( $source, $reason ) = @_;
    Covlens::Log::write_down( [ 'unobserved', $source->{path}, 1, $reason ] );
    return;
}

# Lists the sources that Perl has loaded by a way that passes us by.
sub report_unserved {
    my ($reason) = @_;
    for my $path ( grep { defined && ref eq q{} && may_be_source($_) } values %INC ) {
        next if $is_settled{$path}++;
        my $source = find($path);
        report( $source, $reason ) if $source;
    }
    return;
}

1;
