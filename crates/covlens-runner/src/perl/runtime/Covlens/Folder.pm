# Stands in @INC for a folder that may hold sources, and loads files from it as Perl would.
#
# To the program it is the folder's name. Its class is called 0, so that even `ref` is false.
package Covlens::Folder;

my $CLASS = '0';

# What `use overload '""' => ..., fallback => 1` would do.
*{"${CLASS}::(("}    = *{"${CLASS}::()"} = sub { };
${"${CLASS}::()"}    = 1;
*{"${CLASS}::(\"\""} = sub { return ${ $_[0] } };
*{"${CLASS}::INC"}   = \&open_file;

sub named {
    my ($name) = @_;
    return bless \$name, $CLASS;
}

sub is_folder {
    my ($entry) = @_;
    return ref $entry eq $CLASS;
}

# Perl reads the real file, and each line is exchanged on the way. So DATA is the real handle.
sub open_file {
    my ( $folder, $file_name ) = @_;
    local $^W = 0;
    my $path           = ( ${$folder} =~ s{/?\z}{/}r . $file_name ) =~ s{\A[.]/+}{}r;
    my $file           = $path =~ /[.]pm\z/ && open_plain_file("${path}c");
    my $is_precompiled = $file;
    $file ||= open_plain_file($path);
    return if !$file;

    # Perl takes the name for __FILE__ and caller from here.
    $INC{$file_name} = $path;
    my ( $real_lines, $lines ) = $is_precompiled ? () : Covlens::Sources::serve($path);
    return $file if !$lines;

    # An edited text has its own number of lines. The two must meet at the end.
    if ( @{$lines} > @{$real_lines} ) {
        unshift @{$lines}, join q{}, splice @{$lines}, 0, @{$lines} - @{$real_lines} + 1;
    }
    elsif ( @{$lines} < @{$real_lines} ) {
        local ( $., $/ ) = ( undef, "\n" );
        readline $file for 1 .. @{$real_lines} - @{$lines};
    }
    my $exchange = sub {
        $_ = shift @{$lines} // return 0;
        return 1;
    };
    return ( $file, $exchange );
}

sub open_plain_file {
    my ($path) = @_;
    return if opendir( my $folder, $path );
    open my $file, '<', $path or return;
    return $file;
}

1;
